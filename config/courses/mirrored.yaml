# The classic course mirrored east to west, with the bays renumbered. Each crosswalk has changed places with a bay.
size: [3.1, 3.1]
lane_width: 0.22
corners: {style: chamfered, bend: 0.14, junction: 0.12}

junctions:
  outer_south: [0, -1.24]
  outer_east: [1.24, 0]
  outer_north: [0, 1.24]
  outer_west: [-1.24, 0]
  inner_south: [0, -0.62]
  inner_east: [0.62, 0]
  inner_north: [0, 0.62]
  inner_west: [-0.62, 0]

roads:
  - [outer_south, [-1.24, -1.24], outer_west]
  - [outer_west, [-1.24, 1.24], outer_north]
  - [outer_north, [1.24, 1.24], outer_east]
  - [outer_east, [1.24, -1.24], outer_south]
  - [inner_south, [0.62, -0.62], inner_east]
  - [inner_east, [0.62, 0.62], inner_north]
  - [inner_north, [-0.62, 0.62], inner_west]
  - [inner_west, [-0.62, -0.62], inner_south]
  - [inner_south, outer_south]
  - [inner_east, outer_east]
  - [inner_north, outer_north]
  - [inner_west, outer_west]

start: {at: [0, -0.85], facing: south}

bays:
  - {number: 4, at: [1.03, -0.62], facing: north}
  - {number: 7, at: [-0.62, -1.03], facing: east, car: [-0.631, -1.041]}
  - {number: 1, at: [-1.03, -0.62], facing: south, car: [-1.03, -0.623]}
  - {number: 8, at: [-1.03, 0.62], facing: south}
  - {number: 3, at: [0.62, 1.03], facing: west, car: [0.631, 1.027]}
  - {number: 5, at: [1.03, 0.62], facing: north, car: [1.03, 0.607]}
  - {number: 6, at: [0.41, 0], facing: south, car: [0.4, 0], points: 8}
  - {number: 2, at: [-0.41, 0], facing: north, car: [-0.4, 0], points: 8}

crosswalks:
  - {at: [-0.62, 1.24], walk: [[-0.62, 1.0], [-0.62, 1.44]]}
  - {at: [0.62, -1.24], walk: [[0.62, -1.0], [0.62, -1.44]]}

truck: [
  [0, -0.635], [0.3, -0.635], [0.55, -0.55], [0.635, -0.3],
  [0.635, 0], [0.635, 0.3], [0.55, 0.55], [0.3, 0.635],
  [0, 0.635], [-0.3, 0.635], [-0.55, 0.55], [-0.635, 0.3],
  [-0.635, 0], [-0.635, -0.3], [-0.55, -0.55], [-0.3, -0.635],
]

scenery:
  - {kind: tree, at: [[0.94, 0.31], [0.94, -0.31], [-0.94, 0.31], [-0.94, -0.31]]}
  - {kind: tree, at: [[0.26, 0.92], [0.26, -0.92], [-0.26, 0.92], [-0.26, -0.92]]}
  - {kind: tree, at: [[0.92, 0.92], [0.92, -0.92], [-0.92, 0.92], [-0.92, -0.92]]}
  - {kind: big_tree, at: [[0, 0]]}
  - {kind: fir, at: [[0, 1.53], [0, -1.53], [1.53, 0], [-1.53, 0]]}
  - {kind: fir, at: [[1.53, 1.53], [1.53, -1.53], [-1.53, 1.53], [-1.53, -1.53]]}
  - {kind: decoy, at: [[-1.5, 1.0]], facing: south}
