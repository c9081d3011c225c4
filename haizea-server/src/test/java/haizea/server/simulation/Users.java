package haizea.server.simulation;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.core.lease.Timing;
import haizea.core.scheduling.hosts.Maintenance;
import haizea.core.scheduling.repair.MaintenancePlanner;
import haizea.formats.request.LeaseSpec;
import haizea.formats.request.When;
import haizea.server.access.Caller;
import haizea.server.engine.Idempotency;
import haizea.server.engine.Refusal;
import haizea.server.service.Submission;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Asks for everything that the services offer, and remembers each answer. */
public final class Users {
    private static final List<String> NAMES = List.of("ann", "Ann", "bob", "cy");
    private static final List<Capacity> SHAPES =
            List.of(World.VM, World.VM, World.VM, Capacity.of(50, 128), Capacity.of(100, 512), Capacity.of(200, 256));

    /** A submission, which its name tells from all others. */
    public static final class Request {
        public final String name;
        public final Submission submission;
        final Caller caller;
        public List<Integer> ids = List.of();
        public boolean mayBeStored;

        Request(String name, Submission submission, Caller caller) {
            this.name = name;
            this.submission = submission;
            this.caller = caller;
        }
    }

    public final List<Request> requests = new ArrayList<>();

    /** Leases that someone has tried to cancel, end or force off their hosts. */
    public final Set<Integer> givenUp = new HashSet<>();

    /** Those for which that was acknowledged. */
    public final Set<Integer> stopped = new HashSet<>();

    /** By lease, the duration that was last acknowledged, with any that were asked for since and got no answer. */
    public final Map<Integer, Set<Long>> durations = new HashMap<>();

    /** Exceptions that were no refusals. */
    public final List<Throwable> defects = new ArrayList<>();

    private final World world;
    private final Random random;
    private final Consumer<String> story;

    Users(World world, Random random, Consumer<String> story) {
        this.world = world;
        this.random = random;
        this.story = story;
    }

    void act() {
        int id = Math.max(1, world.store.snapshot().nextId() - 1 - random.nextInt(6));
        ServerRun server = world.server;
        try {
            switch (random.nextInt(24)) {
                case 0 -> stop(id, "cancel", server.leases.cancel(Caller.ANONYMOUS, id));
                case 1 -> stop(id, "end", server.leases.end(Caller.ANONYMOUS, id));
                case 2, 3 -> changeDuration(id, 5 + random.nextInt(80));
                case 4 -> resize(id, 1 + random.nextInt(4));
                case 5 -> move(id, random.nextInt(60), random.nextInt(150));
                case 6 -> closeHost();
                case 7 ->
                    watch(
                            "end maintenance",
                            server.maintenance.open(Caller.ANONYMOUS, 1 + random.nextInt(2)),
                            any -> {});
                case 8 -> askAboutTheFuture(id);
                case 9 -> cancelSeries();
                case 10, 11 ->
                    requests.stream()
                            .filter(request -> request.ids.isEmpty() || random.nextInt(9) == 0)
                            .findFirst()
                            .ifPresent(this::send);
                default -> send(add(NAMES.get(random.nextInt(NAMES.size())), draw()));
            }
        } catch (Refusal e) {
            story.accept("refused: " + e.getMessage());
        }
    }

    /** A restore has undone all else that they were told. */
    public void forgetAllBut(Map<Integer, Lease> leases) {
        requests.stream()
                .filter(request -> !leases.keySet().containsAll(request.ids))
                .forEach(request -> request.ids = List.of());
        stopped.removeIf(id -> !leases.containsKey(id) || leases.get(id).outcome() == null);
        durations.clear();
    }
    /** Of the least that any policy takes. */
    Request askForLittle() {
        Request request = add(
                "dee",
                name -> new Submission(
                        LeaseSpec.builder()
                                .nodes(Nodes.of(1, World.VM))
                                .seconds(10)
                                .name(name)
                                .build(),
                        ZoneOffset.UTC,
                        null,
                        false));
        send(request);
        return request;
    }

    private Request add(String user, Function<String, Submission> named) {
        String name = "request " + requests.size();
        Submission submission = named.apply(name);
        requests.add(new Request(name, submission, new Caller(user, submission.overridesLimits())));
        return requests.get(requests.size() - 1);
    }

    private Function<String, Submission> draw() {
        int kind = random.nextInt(20);
        long seconds = 5 + random.nextInt(70);
        long wait = 1 + random.nextInt(60);
        When start = kind < 8 ? When.BEST_EFFORT : kind < 10 ? When.NOW : When.after(kind < 14 ? wait / 4 : wait);
        return name -> {
            List<NodeSet> sets = new ArrayList<>(
                    List.of(new NodeSet(1 + random.nextInt(3), SHAPES.get(random.nextInt(SHAPES.size())))));
            LeaseSpec.Builder lease =
                    LeaseSpec.builder().name(name).start(start).seconds(seconds).preemptible(random.nextInt(5) > 0);
            if (kind >= 10 && kind < 14) {
                lease.deadline(When.after(seconds + 3 * wait));
            }
            if (!random.nextBoolean()) {
                lease.image("image" + random.nextInt(2)).imageMegabytes(150);
            }
            lease.extras(Map.of("cpu-load", Integer.toString(random.nextInt(100))));
            if (random.nextInt(8) == 0) {
                sets.add(new NodeSet(1, Capacity.of(25, 64)));
            }
            return new Submission(
                    lease.nodes(new Nodes(sets)).build(),
                    ZoneOffset.UTC,
                    kind == 19 ? new Submission.Repeat("daily", 2, LocalDate.MAX, random.nextBoolean()) : null,
                    random.nextInt(20) == 0);
        };
    }

    /** Perhaps for the second time, as a client does that got no answer. */
    private void send(Request request) {
        boolean mayHaveBeenStored = request.mayBeStored;
        request.mayBeStored = true;
        CompletableFuture<List<Integer>> answer =
                world.server.submissions.submit(request.caller, request.submission, new Idempotency(request.name, ""));
        watch(
                request.name,
                answer,
                ids -> request.ids = request.ids.isEmpty()
                        ? ids
                        : Stream.concat(request.ids.stream(), ids.stream())
                                .distinct()
                                .toList());
        answer.exceptionally(refusal -> {
            request.mayBeStored = mayHaveBeenStored;
            return null;
        });
    }

    private void stop(int id, String how, CompletableFuture<Integer> answer) {
        givenUp.add(id);
        watch(how + " " + id, answer, stopped::add);
    }

    private void cancelSeries() {
        for (Request request : requests) {
            if (request.submission.repeat() != null && !request.ids.isEmpty() && random.nextBoolean()) {
                givenUp.addAll(request.ids);
                watch(
                        "cancel series",
                        world.server.leases.cancelSeries(request.caller, request.ids.get(0)),
                        stopped::addAll);
            }
        }
    }

    private void changeDuration(int id, long seconds) {
        Optional.ofNullable(durations.get(id)).ifPresent(possible -> possible.add(seconds));
        watch(
                "give " + id + " " + seconds + " s",
                world.server.leases.change(
                        Caller.ANONYMOUS,
                        id,
                        false,
                        (was, now) -> was.with(was.timing().lasting(seconds), was.nodes())),
                any -> durations.put(id, new HashSet<>(Set.of(seconds))));
    }

    private void resize(int id, int vms) {
        watch(
                "give " + id + " " + vms + " VMs",
                world.server.leases.change(
                        Caller.ANONYMOUS,
                        id,
                        false,
                        (was, now) -> was.nodes().sets().size() > 1
                                ? was
                                : was.with(
                                        was.timing(), Nodes.of(vms, was.nodes().get(0)))),
                any -> {});
    }

    private void move(int id, long startsIn, long endsIn) {
        watch(
                "move " + id,
                world.server.leases.change(Caller.ANONYMOUS, id, false, (was, now) -> {
                    Timing old = was.timing();
                    boolean hasDeadline = was.type() == LeaseType.DEADLINE;
                    boolean moves = was.type() == LeaseType.ADVANCE_RESERVATION || (hasDeadline && startsIn % 3 == 0);
                    return was.with(
                            new Timing(
                                    old.type(),
                                    old.submit(),
                                    moves ? now + startsIn : old.start(),
                                    old.duration(),
                                    hasDeadline ? now + endsIn : old.deadline()),
                            was.nodes());
                }),
                any -> {});
    }

    private void closeHost() {
        BitSet hosts = new BitSet();
        hosts.set(random.nextInt(world.server.enactor.hosts().size()));
        long wait = random.nextBoolean() ? 0 : random.nextInt(60);
        long seconds = 10 + random.nextInt(60);
        MaintenancePlanner.Mode mode =
                MaintenancePlanner.Mode.values()[random.nextInt(MaintenancePlanner.Mode.values().length)];
        CompletableFuture<MaintenancePlanner.Result> answer = world.server.maintenance.close(
                Caller.ANONYMOUS, now -> new Maintenance(0, hosts, now + wait, now + wait + seconds, ""), mode);
        watch(
                "maintenance " + mode,
                answer,
                result -> result.effects().stream()
                        .filter(effect -> result.isMade() && effect.isHarmful())
                        .forEach(effect -> givenUp.add(effect.lease())));
    }

    private void askAboutTheFuture(int id) {
        watch(
                "preview",
                world.server
                        .submissions
                        .preview(Caller.ANONYMOUS, draw().apply("preview"))
                        .thenApply(List::size),
                any -> {});
        watch(
                "forecast",
                world.server.leases.ask(scheduler -> {
                    scheduler.forecast().waiting(id);
                    return scheduler
                            .forecast()
                            .openings(
                                    LeaseRequest.of(
                                            0,
                                            Timing.reservation(scheduler.now(), scheduler.now(), 20),
                                            Nodes.of(2, World.VM),
                                            false),
                                    2);
                }),
                any -> {});
    }

    private <T> void watch(String what, CompletableFuture<T> answer, Consumer<T> onSuccess) {
        story.accept("asks: " + what);
        answer.whenComplete((result, failure) -> {
            Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
            story.accept("answer to " + what + ": " + (cause == null ? result : cause.getMessage()));
            if (cause == null) {
                onSuccess.accept(result);
            } else if (!(cause instanceof Refusal)) {
                defects.add(cause);
            }
        });
    }
}
