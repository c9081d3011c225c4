package haizea.server.api.answers;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** The caller, and the server that they have reached. */
public record Identity(
        String user,
        boolean admin,
        String zone,
        Timestamp now,

        @JsonPropertyDescription("simulated, libvirt or opennebula.")
        String mode) {}
