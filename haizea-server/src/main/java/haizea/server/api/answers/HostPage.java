package haizea.server.api.answers;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import haizea.server.engine.Enactor;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

public record HostPage(
        List<Host> hosts,

        @JsonPropertyDescription("Give it as after for the next page; null on the last.") @Nullable
        Integer next) {
    public record Host(
            int id,
            String name,
            Map<String, Long> capacity,

            @JsonPropertyDescription("What VMs that are not ours take.")
            Map<String, Long> foreign,

            String status,

            @JsonPropertyDescription("Why it takes no leases.") @Nullable
            String problem) {
        public static Host of(int id, Enactor.Host host) {
            return new Host(
                    id,
                    host.name(),
                    host.capacity().amounts(),
                    host.condition().foreign().amounts(),
                    host.condition().status().name().toLowerCase(Locale.ROOT),
                    StringUtils.defaultIfEmpty(host.problem(), null));
        }
    }
}
