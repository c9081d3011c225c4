package haizea.config.options;

import haizea.config.ini.Option;
import haizea.config.ini.Section;
import haizea.config.ini.Type;

/** The options of {@code [enactment]}, which hold for all real hosts. */
public final class EnactmentOptions {
    static final Section SECTION = new Section("enactment");

    public static final Option<Long> VACATE_MARGIN =
            SECTION.declare("vacate-margin", Type.SECONDS, "10", "How much earlier than it must a suspension begins.");
    public static final Option<Long> VACATE_GRACE = SECTION.declare(
            "vacate-grace", Type.SECONDS, "30", "How long a promised lease waits for VMs that are late to leave.");
    public static final Option<Long> ACTION_TIMEOUT = SECTION.declare(
            "action-timeout", Type.whole(1, 86_400), "300", "Seconds for an action that moves no data.");
    public static final Option<Long> TRANSFER_TIMEOUT = SECTION.declare(
            "transfer-timeout", Type.whole(1, 864_000), "3600", "Seconds for one that copies a disk or memory.");
    public static final Option<Long> POLL_INTERVAL =
            SECTION.declare("poll-interval", Type.whole(1, 3600), "3", "Seconds between looks at the hosts.");

    private EnactmentOptions() {}
}
