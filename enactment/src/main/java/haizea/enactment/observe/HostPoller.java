package haizea.enactment.observe;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNullElse;

import haizea.core.lease.Capacity;
import haizea.core.scheduling.hosts.HostCondition;
import haizea.enactment.model.IncidentLog;
import haizea.enactment.model.SupervisorClock;
import haizea.enactment.model.SupervisorExecutors;
import haizea.enactment.model.Timeouts;
import haizea.enactment.spi.DiskCopy;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.Survey;
import haizea.enactment.spi.VmObservation;
import haizea.formats.log.LogLevel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Keeps the latest survey of each source. A source is asked by one thread at a time, and a hung one holds no other. */
public final class HostPoller {
    /** A source that has been silent this long is unreachable. A shorter gap only makes actions wait. */
    private static final long SILENCE_MILLIS = 8000;

    private static final long RETRY_MILLIS = 1000;

    private static final class Post {
        final Hypervisor.Source source;
        Survey latest = new Survey(List.of(), List.of(), null, 0);

        /** When the latest survey began, as a tick; 0 while there is none that counts. */
        long tick;

        boolean isAsking;
        boolean isWanted;
        boolean hasAnswered;
        boolean hasListedDisks;

        long dueAt = Long.MIN_VALUE;
        long waitingSince = NEVER;
        String problem = "it does not answer";

        Post(Hypervisor.Source source) {
            this.source = source;
        }
    }

    private final Timeouts timeouts;
    private final SupervisorClock clock;
    private final SupervisorExecutors executors;
    private final IncidentLog log;
    private final List<Post> posts;
    private final Map<String, Optional<Post>> postOfHost = new HashMap<>();
    private final Map<String, Survey.Host> hosts = new LinkedHashMap<>();
    private final Map<String, List<VmObservation>> observations = new HashMap<>();
    private long ticks = 1;
    private final Map<String, List<DiskCopy>> copies = new HashMap<>();
    private int lastLease;

    public HostPoller(
            Timeouts timeouts,
            SupervisorClock clock,
            SupervisorExecutors executors,
            IncidentLog log,
            List<Hypervisor.Source> sources) {
        this.timeouts = timeouts;
        this.clock = clock;
        this.executors = executors;
        this.log = log;
        posts = sources.stream().map(Post::new).toList();
    }

    /** Later than the beginning of every survey so far. */
    public long tick() {
        return ++ticks;
    }

    public void lookAgain(String source) {
        posts.stream().filter(post -> post.source.name().equals(source)).forEach(post -> post.isWanted = true);
    }

    public void lookAgainAt(String host) {
        postOf(host).ifPresent(post -> post.isWanted = true);
    }

    public void beginSurveys(Supplier<Map<String, Capacity>> leasedVms) {
        Map<String, Capacity> leased = null;
        for (Post post : posts) {
            if (!post.isAsking && (clock.millis() >= post.dueAt || (post.isWanted && post.tick > 0))) {
                post.isAsking = true;
                post.isWanted = false;
                post.waitingSince = Math.min(post.waitingSince, clock.millis());
                leased = leased == null ? leasedVms.get() : leased;
                survey(post, tick(), leased);
            }
        }
    }

    private void survey(Post post, long tick, Map<String, Capacity> leased) {
        executors.workers().execute(() -> {
            try {
                long began = clock.millis();
                Survey survey = post.source.survey(leased);
                log.write(
                        LogLevel.VDEBUG,
                        "The survey of " + post.source.name() + " took " + (clock.millis() - began) + " ms");
                executors.inbox().execute(() -> answered(post, tick, survey));
            } catch (IOException | RuntimeException e) {
                executors.inbox().execute(() -> failed(post, IncidentLog.describe(e)));
            }
        });
    }

    private void answered(Post post, long tick, Survey survey) {
        post.latest.hosts().forEach(host -> hosts.remove(host.name()));
        for (VmObservation old : post.latest.vms()) {
            observations.computeIfPresent(old.name(), (name, all) -> all.remove(old) && all.isEmpty() ? null : all);
        }
        survey.hosts().forEach(host -> hosts.put(host.name(), host));
        survey.vms()
                .forEach(vm -> observations
                        .computeIfAbsent(vm.name(), name -> new ArrayList<>(1))
                        .add(vm));
        for (DiskCopy old : disksIn(post.latest)) {
            copies.computeIfPresent(old.name(), (name, all) -> all.remove(old) && all.isEmpty() ? null : all);
        }
        disksIn(survey)
                .forEach(copy -> copies.computeIfAbsent(copy.name(), name -> new ArrayList<>(1))
                        .add(copy));
        lastLease = Math.max(lastLease, survey.lastLease());
        post.hasListedDisks |= survey.disks() != null;
        post.latest = survey;
        post.tick = tick;
        post.waitingSince = NEVER;
        post.problem = "it does not answer";
        rest(post, timeouts.poll());
    }

    private static List<DiskCopy> disksIn(Survey survey) {
        return requireNonNullElse(survey.disks(), List.of());
    }

    private void failed(Post post, String problem) {
        post.tick = 0;
        post.problem = problem;
        rest(post, RETRY_MILLIS);
    }

    private void rest(Post post, long millis) {
        post.isAsking = false;
        post.hasAnswered = true;
        post.dueAt = clock.millis() + millis;
    }

    /** Whether each source has answered, failed or been silent for long. */
    public boolean hasHeardAll() {
        return posts.stream().allMatch(post -> post.hasAnswered || isSilent(post));
    }

    public boolean isStillAsking() {
        return posts.stream().anyMatch(post -> !post.hasAnswered);
    }

    private boolean isSilent(Post post) {
        return post.waitingSince != NEVER && clock.millis() - post.waitingSince > SILENCE_MILLIS;
    }

    /** Whether what is known of the host is good, and comes from after that tick. */
    public boolean isFresh(String host, long tick) {
        return postOf(host).filter(post -> post.tick > tick && !isSilent(post)).isPresent();
    }

    /** Those that count, of a VM whose last action ended at that tick. */
    public List<VmObservation> observations(String name, long tick) {
        List<VmObservation> all = observations.get(name);
        return all == null
                ? List.of()
                : all.stream().filter(vm -> isFresh(vm.host(), tick)).toList();
    }

    public Stream<VmObservation> allObservations() {
        return posts.stream().filter(post -> post.tick > 0).flatMap(post -> post.latest.vms().stream());
    }

    /** Whether the host's disks were listed after that tick. */
    public boolean knowsDisks(String host, long tick) {
        return isFresh(host, tick) && postOf(host).orElseThrow().latest.disks() != null;
    }

    /** Whether that holds for every host but those that have failed, and those that are let off. */
    public boolean knowsAllDisks(long tick, boolean letsSilentOff) {
        return posts.stream()
                .allMatch(post -> hasFailed(post)
                        || (letsSilentOff && (isSilent(post) || post.tick > tick))
                        || (post.tick > tick && post.latest.disks() != null));
    }

    private static boolean hasFailed(Post post) {
        return !post.latest.hosts().isEmpty()
                && post.latest.hosts().stream().allMatch(host -> host.status() == HostCondition.Status.FAILED);
    }

    /** The sources whose disks have never been listed, unless they have failed. */
    public List<String> unheard() {
        return posts.stream()
                .filter(post -> !post.hasListedDisks && !hasFailed(post))
                .map(post -> post.source.name())
                .toList();
    }

    /** Of one VM's disk, as last seen. */
    public List<DiskCopy> copies(String name) {
        return copies.getOrDefault(name, List.of());
    }

    public Set<String> diskNames() {
        return copies.keySet();
    }

    /** The highest lease id that any host has shown. */
    public int lastLease() {
        return lastLease;
    }

    public Collection<String> reportedHosts() {
        return hosts.keySet();
    }

    /** Never null: a host that nobody reports has no capacity. */
    public Survey.Host host(String name) {
        Post post = postOf(name).orElse(null);
        Survey.Host last = hosts.get(name);
        if (post == null) {
            return absent(name, HostCondition.Status.CLOSED, "it is no longer in the configuration");
        }
        if (isSilent(post) || (last == null && post.tick == 0)) {
            return last == null
                    ? absent(name, HostCondition.Status.UNREACHABLE, post.problem)
                    : new Survey.Host(
                            name,
                            HostCondition.Status.UNREACHABLE,
                            last.capacity(),
                            last.foreign(),
                            false,
                            post.problem);
        }
        return last != null ? last : absent(name, HostCondition.Status.CLOSED, "it has been removed");
    }

    /** Whether it takes VMs now. */
    public boolean isOpen(String host) {
        return isFresh(host, 0) && host(host).status() == HostCondition.Status.OPEN;
    }
    /** Whether it can be told what runs there. */
    public boolean isInTouch(String host) {
        return !isGivenUp(host) && host(host).status() != HostCondition.Status.UNREACHABLE;
    }

    /** Whether the operator has taken it off the list, or marked it as failed. */
    public boolean isGivenUp(String host) {
        return postOf(host).isEmpty() || host(host).status() == HostCondition.Status.FAILED;
    }

    /** Why the sources that have given no survey have not. */
    public List<String> problems() {
        return posts.stream()
                .filter(post -> post.tick == 0)
                .map(post -> post.source.name() + ": " + post.problem)
                .toList();
    }

    private static Survey.Host absent(String name, HostCondition.Status status, String problem) {
        return new Survey.Host(name, status, Capacity.NOTHING, Capacity.NOTHING, false, problem);
    }

    private Optional<Post> postOf(String host) {
        return postOfHost.computeIfAbsent(
                host,
                name -> posts.stream().filter(post -> post.source.covers(name)).findFirst());
    }
}
