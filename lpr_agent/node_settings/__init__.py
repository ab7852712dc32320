"""The agent nodes' parameters. They are apart, so that the nodes that move the robot import no network."""
