"""The competition: course, world, traffic and referee. Only this side sees ground truth."""
