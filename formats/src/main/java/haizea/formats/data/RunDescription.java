package haizea.formats.data;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * What is needed to repeat a run.
 *
 * @param options every option with a value, defaults included
 * @param inputHashes the SHA-256 of each input file, by the option that named it
 */
public record RunDescription(
        String version, Map<String, String> attributes, Map<String, String> options, Map<String, String> inputHashes) {
    /** Where files lie and how much is logged make no difference to a result. */
    private static final Set<String> INCIDENTAL =
            Set.of("datafile", "attributes", "loglevel", "logfile", "plugin-path", "status-message-interval");

    public boolean hasSameInputs(RunDescription other) {
        return version.equals(other.version)
                && attributes.equals(other.attributes)
                && inputHashes.equals(other.inputHashes)
                && decisiveOptions().equals(other.decisiveOptions());
    }

    /** The options that can change the result, but for those that name a hashed file. */
    public Map<String, String> decisiveOptions() {
        Map<String, String> decisive = new LinkedHashMap<>(options);
        decisive.keySet().removeIf(fullName -> {
            String name = fullName.substring(fullName.lastIndexOf('.') + 1);
            return INCIDENTAL.contains(name) || inputHashes.containsKey(name);
        });
        return decisive;
    }
}
