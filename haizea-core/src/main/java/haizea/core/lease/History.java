package haizea.core.lease;

import java.util.ArrayList;
import java.util.List;

/** What has happened to a lease, for people. The scheduler leaves it alone; a server adds to it as it stores. */
public record History(List<Entry> entries) {
    public static final History NONE = new History(List.of());

    private static final int FIRST_KEPT = 8;
    private static final int MOST = 40;

    public record Entry(long time, String text) {}

    /** A long one keeps its beginning and its end. */
    public History plus(long time, String text) {
        List<Entry> more = new ArrayList<>(entries);
        if (more.size() == MOST) {
            more.remove(FIRST_KEPT);
        }
        more.add(new Entry(time, text));
        return new History(List.copyOf(more));
    }

    public boolean endsWith(String text) {
        return !entries.isEmpty() && entries.get(entries.size() - 1).text.equals(text);
    }
}
