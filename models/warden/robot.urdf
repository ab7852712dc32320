<?xml version="1.0"?>
<!-- For TF and RViz; Gazebo uses model.sdf. base_link is on the ground, below the point that the robot turns about. -->
<robot name="warden">
  <material name="paint"><color rgba="0.6 0.6 0.65 1"/></material>
  <material name="rubber"><color rgba="0.02 0.02 0.02 1"/></material>

  <link name="base_link">
    <visual name="body">
      <origin xyz="-0.031 0 0.1"/>
      <geometry><cylinder radius="0.066" length="0.18"/></geometry>
      <material name="paint"/>
    </visual>
    <visual name="left_wheel">
      <origin xyz="0 0.08 0.033" rpy="1.5707963 0 0"/>
      <geometry><cylinder radius="0.033" length="0.018"/></geometry>
      <material name="rubber"/>
    </visual>
    <visual name="right_wheel">
      <origin xyz="0 -0.08 0.033" rpy="1.5707963 0 0"/>
      <geometry><cylinder radius="0.033" length="0.018"/></geometry>
      <material name="rubber"/>
    </visual>
  </link>

  <link name="camera_link"/>
  <joint name="camera_joint" type="fixed">
    <parent link="base_link"/>
    <child link="camera_link"/>
    <origin xyz="0.04 0 0.14" rpy="0 0.38 0"/>
  </joint>
  <link name="camera_optical_frame"/>
  <joint name="camera_optical_joint" type="fixed">
    <parent link="camera_link"/>
    <child link="camera_optical_frame"/>
    <origin rpy="-1.5707963 0 -1.5707963"/>
  </joint>

  <link name="side_camera_link"/>
  <joint name="side_camera_joint" type="fixed">
    <parent link="base_link"/>
    <child link="side_camera_link"/>
    <origin xyz="0 0 0.12" rpy="0 0 -1.5707963"/>
  </joint>
  <link name="side_camera_optical_frame"/>
  <joint name="side_camera_optical_joint" type="fixed">
    <parent link="side_camera_link"/>
    <child link="side_camera_optical_frame"/>
    <origin rpy="-1.5707963 0 -1.5707963"/>
  </joint>
</robot>
