package haizea.formats.text;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * The time zone that the system's own tools use. The JDK reads $TZ differently: it takes a path or an unknown name for
 * a fixed offset, and turns the sign of a POSIX rule such as {@code GMT+3}.
 */
public final class SystemZone {
    private static final Path DATABASE = Path.of("/usr/share/zoneinfo");
    private static final Pattern NAME_IN_PATH = Pattern.compile("(?:.*/zoneinfo[^/]*/)?(?:posix/|right/)?(.*)");
    private static final Pattern UTC = Pattern.compile("|[A-Za-z]{3,}[+-]?0+(:00)*");

    /** Zones of the database that Java knows only as short ids. */
    private static final Set<String> FIXED = Set.of("EST", "MST", "HST");

    private SystemZone() {}

    public static ZoneId get() {
        String variable = System.getenv("TZ");
        return variable == null ? ZoneId.systemDefault() : of(variable, DATABASE);
    }

    /** For a value of $TZ: a zone's name, or the path of its file, with or without a colon in front. */
    static ZoneId of(String variable, Path database) {
        String text = variable.startsWith(":") ? variable.substring(1) : variable;
        Optional<ZoneId> zone = text.startsWith("/") ? Optional.empty() : named(text);
        if (zone.isEmpty() && UTC.matcher(text).matches()) {
            return ZoneId.of("UTC");
        }
        try {
            Path file = database.resolve(text);
            if (zone.isEmpty() && Files.isRegularFile(file)) {
                zone = ofFile(file, database);
            }
        } catch (IOException e) {
            throw new InputException("TZ is " + Words.quote(variable) + ": " + ExplainedException.describe(e));
        }
        return zone.orElseThrow(() -> new InputException("TZ is " + Words.quote(variable)
                + ", which is neither a zone's name nor a zone's file; name a zone, such as Europe/Madrid"));
    }

    /** By its own name, by the name of the file that it links to, or by the file that it is a copy of. */
    private static Optional<ZoneId> ofFile(Path file, Path database) throws IOException {
        Optional<ZoneId> zone = named(file.toString());
        if (zone.isEmpty()) {
            zone = named(file.toRealPath().toString());
        }
        if (zone.isPresent()) {
            return zone;
        }
        for (String name : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
            Path known = database.resolve(name);
            if (Files.isRegularFile(known) && Files.mismatch(known, file) < 0) {
                return Optional.of(ZoneId.of(name));
            }
        }
        return Optional.empty();
    }

    private static Optional<ZoneId> named(String nameOrPath) {
        String name = NAME_IN_PATH.matcher(nameOrPath).replaceFirst("$1");
        return ZoneId.getAvailableZoneIds().contains(name) || FIXED.contains(name)
                ? Optional.of(ZoneId.of(name, ZoneId.SHORT_IDS))
                : Optional.empty();
    }
}
