package haizea.core.accounting;

import java.util.Locale;

/** What a VM can be doing. */
public enum Phase {
    RUN("run"),
    /** A run that was thrown away. */
    LOST("lost"),
    SUSPEND("suspend"),
    RESUME("resume"),
    SHUTDOWN("shutdown"),
    MIGRATE("migrate"),
    TRANSFER("transfer"),
    LIVE_MIGRATE("live-migrate");

    private final String label;

    Phase(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    public static Phase of(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT).replace('-', '_'));
    }
}
