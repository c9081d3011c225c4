package haizea.server.api.answers;

import java.util.List;

/** Answers that only name what was acted on. */
public final class Receipts {
    public record Numbered(int id) {}

    public record Named(String id) {}

    public record Cancelled(List<Integer> cancelled) {}

    private Receipts() {}
}
