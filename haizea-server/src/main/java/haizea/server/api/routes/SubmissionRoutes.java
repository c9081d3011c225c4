package haizea.server.api.routes;

import haizea.formats.json.JsonField;
import haizea.formats.json.JsonFields;
import haizea.formats.json.LeaseJson;
import haizea.formats.text.InputException;
import haizea.formats.text.Recurrence;
import haizea.formats.text.WallClockTimes;
import haizea.server.api.Api;
import haizea.server.api.ApiRequest;
import haizea.server.api.Operation;
import haizea.server.api.answers.Decision;
import haizea.server.engine.Idempotency;
import haizea.server.service.LeaseService;
import haizea.server.service.Submission;
import haizea.server.service.SubmissionService;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Asking for a lease or a series. */
public final class SubmissionRoutes implements Api.Routes {

    static final JsonField<Boolean> OVERRIDE_LIMITS =
            JsonField.flag("override_limits", "For admins: do not hold it to its owner's limits.");

    private static final JsonField<ZoneId> ZONE =
            JsonField.text("zone", "Of local times, and of a series; the server's by default.", WallClockTimes::zone);
    private static final JsonField<String> REPEAT =
            JsonField.text("repeat", "daily, weekly, weekdays, such as every 2 weeks, or such as mon,thu.", rule -> {
                Recurrence.parse(rule);
                return rule.strip();
            });
    private static final JsonField<Integer> COUNT =
            JsonField.integer("count", "How many times it repeats in all.", 1, Recurrence.MOST_OCCURRENCES);
    private static final JsonField<LocalDate> UNTIL = JsonField.day("until", "The last day on which it repeats.");
    private static final JsonField<Boolean> SKIP_CONFLICTS =
            JsonField.flag("skip_conflicts", "Book the other occurrences if some cannot be.");
    private static final JsonField<Boolean> DRY_RUN = JsonField.flag("dry_run", "Only tell what would be decided.");
    private static final JsonField<String> KEY =
            JsonField.text("Idempotency-Key", "With the same key and body, a repeat makes no second lease.");

    private final SubmissionService submissions;
    private final LeaseService leases;
    private final LeaseInspector inspector;
    private final ZoneId serversZone;

    public SubmissionRoutes(
            SubmissionService submissions, LeaseService leases, LeaseInspector inspector, ZoneId serversZone) {
        this.submissions = submissions;
        this.leases = leases;
        this.inspector = inspector;
        this.serversZone = serversZone;
    }

    @Override
    public void addTo(Api api) {

        api.add(
                Operation.of(
                                "submitLease",
                                "POST leases",
                                "Asks for a lease. One that is refused is answered too, in the state Rejected.",
                                Decision.class,
                                ZONE,
                                REPEAT,
                                COUNT,
                                UNTIL,
                                SKIP_CONFLICTS,
                                DRY_RUN,
                                OVERRIDE_LIMITS)
                        .including(LeaseJson.fields())
                        .withHeader(KEY),
                this::submit);
    }

    private CompletableFuture<Decision> submit(ApiRequest request) {
        JsonFields fields = request.fields();
        ZoneId zone = fields.find(ZONE).orElse(serversZone);
        Submission submission =
                new Submission(LeaseJson.read(fields, zone), zone, repeat(fields), fields.isSet(OVERRIDE_LIMITS));
        boolean isSeries = submission.repeat() != null;
        if (fields.isSet(DRY_RUN)) {
            return submissions
                    .preview(request.caller(), submission)
                    .thenApply(previews -> Decision.ofDryRun(previews, isSeries, serversZone));
        }
        return submissions
                .submit(
                        request.caller(),
                        submission,
                        Idempotency.of(request.headers().get(KEY.name()), request.body()))
                .thenCompose(ids -> inspector
                        .details(request.caller(), ids.get(0))
                        .thenApply(first -> isSeries
                                ? Decision.ofSeries(first, ids.stream().map(leases::lease), serversZone)
                                : Decision.ofOne(first)));
    }

    private static Submission.@Nullable Repeat repeat(JsonFields fields) {
        if (fields.has(REPEAT) != (fields.has(COUNT) || fields.has(UNTIL))) {
            throw new InputException("a series needs repeat, and count or until");
        }
        return fields.find(REPEAT)
                .map(rule -> new Submission.Repeat(
                        rule,
                        fields.find(COUNT).orElse(Integer.MAX_VALUE),
                        fields.find(UNTIL).orElse(LocalDate.MAX),
                        fields.isSet(SKIP_CONFLICTS)))
                .orElse(null);
    }
}
