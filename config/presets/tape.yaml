/**:
  ros__parameters:
    view:
      light: {road: [170, 165, 152], verge: [170, 165, 152]}
      colours:
        road: [0, 0, 110, 180, 80, 196]
        line: [0, 0, 197, 180, 60, 255]
        second_line: [15, 100, 110, 35, 255, 255]
        verge: [0, 0, 0, 0, 0, 0]
