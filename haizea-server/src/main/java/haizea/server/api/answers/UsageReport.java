package haizea.server.api.answers;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Map;

public record UsageReport(List<UsageRow> usage) {
    public record UsageRow(
            String period,
            String user,
            double vmHours,

            @JsonPropertyDescription(
                    "Each resource's amount times hours, with CPU in percent of a core and Memory in MB.")
            Map<String, Double> resourceHours) {}
}
