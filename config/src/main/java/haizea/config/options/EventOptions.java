package haizea.config.options;

import haizea.config.ini.Option;
import haizea.config.ini.Section;
import haizea.config.ini.Type;
import java.nio.file.Path;

/** The options of {@code [events]}. */
public final class EventOptions {
    static final Section SECTION = new Section("events");

    public static final Option<Long> END_NOTICE = SECTION.declare(
            "end-notice",
            Type.SECONDS,
            "00:10:00",
            "How long before a lease's end `about-to-end` is sent; 0 for never.");

    /** Its URL may be a secret, so it is in a file that is never quoted or copied into results. */
    public static final Option<Path> WEBHOOK_FILE = SECTION.declare(
            "webhook-file",
            Type.PATH,
            null,
            "A file with the URL that events are posted to and, on a second line, any key to sign them with.");

    private EventOptions() {}
}
