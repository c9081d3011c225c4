package haizea.server.api.routes;

import haizea.formats.json.JsonField;
import haizea.formats.json.JsonFields;
import haizea.server.api.Api;
import haizea.server.api.Operation;
import haizea.server.api.answers.UsageReport;
import haizea.server.usage.Usage;
import java.time.Clock;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Who has used the site, and how much. */
public final class UsageRoutes implements Api.Routes {

    private static final JsonField<LocalDate> FROM = JsonField.day("from", "The first day.");
    private static final JsonField<LocalDate> TO = JsonField.day("to", "The last day.");
    private static final JsonField<Function<LocalDate, String>> BY =
            JsonField.text("by", "day, month (the default), year or total.", UsageRoutes::period);
    private static final JsonField<String> USER = JsonField.text("user", "Only this user's.");

    private final Usage usage;
    private final Clock clock;

    public UsageRoutes(Usage usage, Clock clock) {
        this.usage = usage;
        this.clock = clock;
    }

    @Override
    public void addTo(Api api) {

        api.add(
                Operation.of(
                        "getUsage",
                        "GET usage",
                        "VM-hours and resource-hours by user and period.",
                        UsageReport.class,
                        FROM,
                        TO,
                        BY,
                        USER),
                request -> CompletableFuture.supplyAsync(() -> report(request.fields())));
    }

    private static Function<LocalDate, String> period(String by) {
        return switch (by.strip().toLowerCase(Locale.ROOT)) {
            case "day" -> LocalDate::toString;
            case "month" -> day -> YearMonth.from(day).toString();
            case "year" -> day -> Integer.toString(day.getYear());
            case "total" -> day -> "total";
            default -> throw new IllegalArgumentException("expected day, month, year or total");
        };
    }

    private UsageReport report(JsonFields fields) {
        LocalDate from = fields.find(FROM).orElse(LocalDate.MIN);
        LocalDate to = fields.find(TO).orElse(LocalDate.MAX);
        Function<LocalDate, String> period = fields.find(BY).orElseGet(() -> period("month"));
        Optional<String> user = fields.find(USER);
        SortedMap<String, SortedMap<String, List<Usage.Day>>> days = usage.all(
                        clock.instant().getEpochSecond())
                .filter(day -> !day.date().isBefore(from)
                        && !day.date().isAfter(to)
                        && user.map(day.user()::equals).orElse(true))
                .collect(Collectors.groupingBy(
                        day -> period.apply(day.date()),
                        TreeMap::new,
                        Collectors.groupingBy(Usage.Day::user, TreeMap::new, Collectors.toList())));
        List<UsageReport.UsageRow> rows = new ArrayList<>();
        days.forEach((label, users) -> users.forEach((name, ofUser) -> rows.add(row(label, name, ofUser))));
        return new UsageReport(rows);
    }

    private static UsageReport.UsageRow row(String period, String user, List<Usage.Day> days) {
        Map<String, Double> resources = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        days.forEach(day ->
                day.resourceSeconds().forEach((resource, seconds) -> resources.merge(resource, seconds, Double::sum)));
        resources.replaceAll((resource, seconds) -> hours(seconds));
        return new UsageReport.UsageRow(
                period,
                user,
                hours((double) days.stream().mapToLong(Usage.Day::vmSeconds).sum()),
                resources);
    }

    /** To three decimals. */
    private static double hours(double seconds) {
        return (double) Math.round(seconds / 3.6) / 1000;
    }
}
