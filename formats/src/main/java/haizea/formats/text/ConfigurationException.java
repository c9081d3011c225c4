package haizea.formats.text;

import java.io.IOException;
import java.nio.file.Path;

/** A mistake in a configuration, or in a file of settings that it names. Only its operator can mend it. */
public final class ConfigurationException extends ExplainedException {
    private static final long serialVersionUID = 1;

    public ConfigurationException(String message) {
        super(message);
    }

    public ConfigurationException(Place place, String problem) {
        this(place + ": " + problem);
    }

    public static ConfigurationException cannot(String action, Path file, IOException cause) {
        return new ConfigurationException(failedTo(action, file, cause));
    }
}
