# A longer, wider course: the lane is 20% wider, the corners are round, and three roads join the rings.
size: [5.2, 3.9]
lane_width: 0.264
corners: {style: rounded, bend: 0.36, junction: 0.12}

junctions:
  south: [-0.5, -1.6]
  east: [2.25, 0]
  north: [0.4, 1.6]
  inner_south: [-0.5, -0.75]
  inner_east: [1.35, 0]
  inner_north: [0.4, 0.75]

roads:
  - [south, [2.25, -1.6], east]
  - [east, [2.25, 1.6], north]
  - [north, [-2.25, 1.6], [-2.25, -1.6], south]
  - [inner_south, [-1.35, -0.75], [-1.35, 0.75], inner_north]
  - [inner_north, [1.35, 0.75], inner_east]
  - [inner_east, [1.35, -0.75], inner_south]
  - [inner_south, south]
  - [inner_east, east]
  - [inner_north, north]

start: {at: [-0.5, -1.1], facing: south}

bays:
  - {number: 1, at: [0.5, -1.368], facing: west}
  - {number: 2, at: [2.018, -0.7], facing: south}
  - {number: 3, at: [1.2, 1.368], facing: east}
  - {number: 4, at: [-0.9, 1.368], facing: east}
  - {number: 5, at: [-2.018, 0.6], facing: north}
  - {number: 6, at: [-1.3, -1.368], facing: west}
  - {number: 7, at: [-0.4, 0.518], facing: west, points: 8}
  - {number: 8, at: [0.4, -0.518], facing: east, points: 8}

crosswalks:
  - {at: [1.35, -1.6]}
  - {at: [-2.25, -0.5]}

truck: [
  [-1.0, -0.75], [-1.25, -0.65], [-1.35, -0.4], [-1.35, 0.4], [-1.25, 0.65], [-1.0, 0.75],
  [1.0, 0.75], [1.25, 0.65], [1.35, 0.4], [1.35, -0.4], [1.25, -0.65], [1.0, -0.75],
]

scenery:
  - {kind: tree, at: [[-0.1, -1.15], [-0.9, -1.15], [1.75, -1.1], [1.8, 0.4], [1.75, 1.1], [0, 1.17], [0.8, 1.15]]}
  - {kind: tree, at: [[-1.75, 1.1], [-1.8, 0], [-1.75, -1.1]]}
  - {kind: big_tree, at: [[-0.6, -0.1], [0.6, 0.1]]}
  - {kind: fir, at: [[0, 1.93], [0, -1.93], [2.58, 0], [-2.58, 0], [2.58, 1.93], [-2.58, -1.93]]}
  - {kind: decoy, at: [[2.52, 0.9]], facing: south}
