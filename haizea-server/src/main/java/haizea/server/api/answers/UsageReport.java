package haizea.server.api.answers;

import java.util.List;

public record UsageReport(List<UsageRow> usage) {
    public record UsageRow(String period, String user, double vmHours) {}
}
