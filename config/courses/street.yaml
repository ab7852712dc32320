# A one-way loop with cars parked along both long sides, at a tenth of life size. Metres; +x is east and +y north.
size: [7.5, 3.3]
lane_width: 0.3
corners: {style: rounded, bend: 0.4}

loop: [[-3.2, -0.8], [3.2, -0.8], [3.2, 0.8], [-3.2, 0.8]]

start: {at: [-3.2, 0], facing: south}

parking: [
  [-2.25, -1.19], [-1.5, -1.19], [-0.75, -1.19], [0, -1.19], [0.75, -1.19], [1.5, -1.19], [2.25, -1.19],
  [2.25, 1.19], [1.5, 1.19], [0.75, 1.19], [0, 1.19], [-0.75, 1.19], [-1.5, 1.19], [-2.25, 1.19],
]

scenery:
  - {kind: tree, at: [[-2, 0], [0, 0], [2, 0]]}
