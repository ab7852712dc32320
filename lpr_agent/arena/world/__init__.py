"""Builds the Gazebo world of a course: SDF, meshes and textures."""
