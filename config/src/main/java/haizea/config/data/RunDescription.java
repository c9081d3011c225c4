package haizea.config.data;

import java.util.Map;

/**
 * What is needed to repeat a run.
 *
 * @param options every option with a value, defaults included
 * @param inputHashes the SHA-256 of each input file, by the option that named it
 */
public record RunDescription(
        String version, Map<String, String> attributes, Map<String, String> options, Map<String, String> inputHashes) {}
