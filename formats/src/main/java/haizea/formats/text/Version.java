package haizea.formats.text;

import static java.util.Objects.requireNonNullElse;

/** The product's version, which the build writes into the jar's manifest. */
public final class Version {
    private Version() {}

    public static String current() {
        return requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "unpackaged");
    }
}
