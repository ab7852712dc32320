# The colours of tape courses, as `lpr-agent calibrate` measured them through the turtle's camera.
/**:
  ros__parameters:
    view:
      colours:
        road: [0, 0, 103, 180, 75, 222]
        line: [13, 75, 104, 37, 255, 255]
        second_line: [0, 0, 198, 180, 56, 255]
        verge: [0, 0, 0, 0, 0, 0]
        stop_bar: [170, 50, 100, 8, 255, 255]
        parked_car: [114, 100, 60, 128, 255, 255]
        dark: [0, 0, 0, 180, 255, 102]
      light:
        road: [171, 167, 154]
        verge: [171, 167, 154]
