name: lpr_agent
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - gz-sim=10
  - gz-transport-python
  - gz-msgs-python
  - gz-math-python
  - mesalib  # renders without a GPU or a display
  - pip:
      # ROS 2 Jazzy
      - ros-rclpy[fastrtps]==7.1.6
      - ros-diagnostic-msgs==5.3.6
      - ros-geometry-msgs==5.3.6
      - ros-nav-msgs==5.3.6
      - ros-sensor-msgs==5.3.6
      - ros-std-msgs==5.3.6
      - ros-std-srvs==5.3.6
      - ros-visualization-msgs==5.3.6
      - cv-bridge==1.13.0.post0  # for other people's agents
      - colcon-common-extensions==0.3.0
      # Running
      - av==18.1.1
      - distributed==2026.11.0
      - jinja2==3.1.6
      - jsonschema==4.26.0
      - matplotlib==3.11.2
      - mcap==1.6.0
      - numpy==2.2.6
      - onnxruntime==1.32.0
      - opencv-python-headless==4.14.0.94
      - pi-heif==1.4.0
      - pillow==13.0.0
      - pyyaml==6.0.5
      - rich==15.0.0
      - rosbags==0.11.9
      - scikit-image==0.26.0
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - shapely==2.2.0
      # Training
      - keras==3.16.0
      - tensorflow-cpu==2.22.1
      - tf2onnx==1.17.0
      # Checking
      - hypothesis==6.179.0
      - import-linter==2.18
      - mypy==2.5.0
      - pytest==9.2.0
      - ruff==0.17.8
      - types-jsonschema==4.26.0.20261006
      - types-pyyaml==6.0.12.20261230
