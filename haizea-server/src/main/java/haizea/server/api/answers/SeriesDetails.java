package haizea.server.api.answers;

import java.util.List;

public record SeriesDetails(int id, String repeat, String zone, List<LeaseSummary> occurrences) {}
