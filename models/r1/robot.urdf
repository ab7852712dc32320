<?xml version="1.0"?>
<!-- For TF and RViz; Gazebo uses model.sdf. base_link is on the ground, below the point that the robot turns about:
     the front axle, 0.03 ahead of the model's origin. -->
<robot name="r1">
  <material name="paint"><color rgba="0.9 0.45 0.05 1"/></material>
  <material name="rubber"><color rgba="0.02 0.02 0.02 1"/></material>

  <link name="base_link">
    <visual name="chassis">
      <origin xyz="-0.03 0 0.0525"/>
      <geometry><box size="0.13 0.12 0.08"/></geometry>
      <material name="paint"/>
    </visual>
    <visual name="battery">
      <origin xyz="-0.015 0 0.1"/>
      <geometry><box size="0.145 0.065 0.015"/></geometry>
      <material name="rubber"/>
    </visual>
    <visual name="front_left_wheel">
      <origin xyz="0 0.0725 0.0325" rpy="1.5707963 0 0"/>
      <geometry><cylinder radius="0.0325" length="0.025"/></geometry>
      <material name="rubber"/>
    </visual>
    <visual name="front_right_wheel">
      <origin xyz="0 -0.0725 0.0325" rpy="1.5707963 0 0"/>
      <geometry><cylinder radius="0.0325" length="0.025"/></geometry>
      <material name="rubber"/>
    </visual>
    <visual name="rear_left_wheel">
      <origin xyz="-0.08 0.0725 0.0325" rpy="1.5707963 0 0"/>
      <geometry><cylinder radius="0.0325" length="0.025"/></geometry>
      <material name="rubber"/>
    </visual>
    <visual name="rear_right_wheel">
      <origin xyz="-0.08 -0.0725 0.0325" rpy="1.5707963 0 0"/>
      <geometry><cylinder radius="0.0325" length="0.025"/></geometry>
      <material name="rubber"/>
    </visual>
  </link>

  <link name="camera_link"/>
  <joint name="camera_joint" type="fixed">
    <parent link="base_link"/>
    <child link="camera_link"/>
    <origin xyz="0.04 0 0.0825" rpy="0 0 0"/>
  </joint>
  <link name="camera_optical_frame"/>
  <joint name="camera_optical_joint" type="fixed">
    <parent link="camera_link"/>
    <child link="camera_optical_frame"/>
    <origin rpy="-1.5707963 0 -1.5707963"/>
  </joint>
</robot>
