package haizea.it.support;

import java.nio.file.Path;

/** The checkout that is being tested. */
public final class Project {
    public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private Project() {}
}
