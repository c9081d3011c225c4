package haizea.server.events;

import java.util.Locale;

/** Something that happened to a lease, as the stream and the webhook give it. Ids rise by one, across restarts too. */
public record Event(long id, String time, String type, int lease, String user, String state, String text) {
    public enum Type {
        ACCEPTED,
        REJECTED,
        CHANGED,
        STARTED,
        ABOUT_TO_END,
        PREEMPTED,
        ENDED,
        FAILED;

        final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
