# Yellow and white tape on a pale floor, under uneven light. Metres; +x is east and +y north.
size: [4.8, 3.8]
surface: tape
lane_width: 0.3
corners: {style: rounded, bend: 0.4}

loop: [[-1.7, -1.2], [1.7, -1.2], [1.7, 0.1], [-0.1, 0.1], [-0.1, 1.2], [-1.7, 1.2]]

start: {at: [-0.8, -1.2], facing: east}

bays:
  - {number: 1, at: [0.7, -1.48], facing: west}
  - {number: 2, at: [0.35, -0.18], facing: east}
  - {number: 3, at: [-1.15, 1.48], facing: east}
  - {number: 4, at: [-1.42, -0.5], facing: north}
  - {number: 5, at: [-1.98, 0.15], facing: north}
