package haizea.server.api.answers;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record LeasePage(
        List<LeaseSummary> leases,

        @JsonPropertyDescription("Give it as after for the next page; null on the last.") @Nullable
        Integer next) {}
