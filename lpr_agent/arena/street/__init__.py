"""The patrol's arena: who parks where in each round, and how a patrol's log is scored."""
