package haizea.slottable;

/** A host that lacks room. Unless something on it is released, it has none before {@code until}. */
public record Obstacle(int host, long until) {}
