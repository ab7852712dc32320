/**/lane_driver:
  ros__parameters:
    view:
      lane_width: 0.22
/**/hazard_detector:
  ros__parameters:
    view:
      lane_width: 0.22
/**/plate_extractor:
  ros__parameters:
    view:
      lane_width: 0.22
/**/mission:
  ros__parameters:
    course:
      roads:
      - outer_south@0 outer_east@270 2.5 lap
      - outer_east@90 outer_north@0 2.5 lap
      - outer_north@180 outer_west@90 2.5 lap
      - outer_west@270 outer_south@180 2.5 lap
      - inner_south@180 inner_west@270 1.2 traffic
      - inner_west@90 inner_north@180 1.2 traffic
      - inner_north@0 inner_east@90 1.2 traffic
      - inner_east@270 inner_south@0 1.2 traffic
      - inner_south@270 outer_south@90 0.6
      - inner_east@0 outer_east@180 0.6
      - inner_north@90 outer_north@270 0.6
      - inner_west@180 outer_west@0 0.6
      bays:
      - 1 outer_west@270 1.6 left
      - 2 outer_south@0 0.3 left
      - 3 outer_south@0 1.6 left
      - 4 outer_east@90 1.6 left
      - 5 outer_north@180 0.3 left
      - 6 outer_north@180 1.6 left
      - 7 inner_south@180 0.9 right
      - 8 inner_north@0 0.9 right
      start: inner_south@270 0.2 270
