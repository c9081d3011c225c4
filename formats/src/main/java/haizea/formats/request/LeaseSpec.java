package haizea.formats.request;

import static java.util.Objects.requireNonNullElse;

import haizea.core.lease.Capacity;
import haizea.core.lease.DiskImage;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Timing;
import haizea.formats.text.InputException;
import haizea.formats.text.Words;
import java.time.ZoneId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A lease as a user describes it, in any syntax. {@link Builder} has the defaults, and {@link #toRequest} adds the
 * id and the time of arrival.
 *
 * @param user empty if it names none
 * @param sshKeys for all its VMs
 * @param sshKeysEach one for each VM, or none
 * @param fromLease the finished lease whose disks it starts from
 */
public record LeaseSpec(
        Nodes nodes,
        When start,
        long seconds,
        @Nullable When deadline,
        boolean preemptible,
        String user,
        @Nullable DiskImage image,
        @Nullable String name,
        List<String> sshKeys,
        List<String> sshKeysEach,
        @Nullable Integer fromLease,
        Map<String, String> extras) {
    public static final int DEFAULT_VMS = 1;
    public static final int DEFAULT_CORES = 1;
    public static final long DEFAULT_MEGABYTES = 1024;

    public static Builder builder() {
        return new Builder();
    }

    public LeaseRequest toRequest(int id, long arrival) {
        return new LeaseRequest(
                id, timing(start, seconds, deadline, arrival), nodes, preemptible, user, image, allExtras());
    }

    /** The start and the deadline together decide the type of a lease. */
    public static Timing timing(When start, long seconds, @Nullable When deadline, long arrival) {
        if (deadline != null) {
            return Timing.byDeadline(arrival, start.instant(arrival), seconds, deadline.instant(arrival));
        }
        if (start.isExact()) {
            return Timing.reservation(arrival, start.instant(arrival), seconds);
        }
        return start.kind() == When.Kind.NOW ? Timing.immediate(arrival, seconds) : Timing.bestEffort(arrival, seconds);
    }

    /** What the scheduler does not look at travels in its request as extras. */
    private Map<String, String> allExtras() {
        if (name == null && fromLease == null && sshKeys.isEmpty() && sshKeysEach.isEmpty()) {
            return extras;
        }
        Map<String, String> all = new LinkedHashMap<>(extras);
        for (int key = 0; key < sshKeys.size(); key++) {
            all.put(Extras.SSH_KEY + "-" + (key + 1), sshKeys.get(key));
        }
        for (int vm = 0; vm < sshKeysEach.size(); vm++) {
            all.put(Extras.VM_SSH_KEY + (vm + 1), sshKeysEach.get(vm));
        }
        if (name != null) {
            all.put(Extras.NAME, name);
        }
        if (fromLease != null) {
            all.put(Extras.FROM_LEASE, fromLease.toString());
        }
        return Collections.unmodifiableMap(all);
    }

    /** A parser sets what its user wrote, and nothing else. Only the duration has no default. */
    public static final class Builder {
        private @Nullable ZoneId zone;
        private @Nullable Nodes nodes;
        private @Nullable Integer vms;
        private @Nullable Long cpu;
        private @Nullable Long memory;
        private Map<String, Long> resources = Map.of();
        private When start = When.BEST_EFFORT;
        private long seconds;
        private @Nullable When deadline;
        private boolean preemptible;
        private String user = "";
        private @Nullable String image;
        private @Nullable Long imageMegabytes;
        private @Nullable String name;
        private List<String> sshKeys = List.of();
        private List<String> sshKeysEach = List.of();
        private @Nullable Integer fromLease;
        private Map<String, String> extras = Map.of();

        private Builder() {}

        /** Of the local times that are set after it. */
        public Builder zone(ZoneId value) {
            zone = value;
            return this;
        }

        /** All its VMs, which may be unlike, instead of the next four. */
        public Builder nodes(Nodes value) {
            nodes = value;
            return this;
        }

        public Builder vms(int value) {
            vms = value;
            return this;
        }

        /** In percent of a core. */
        public Builder cpu(long value) {
            cpu = value;
            return this;
        }

        public Builder memory(long megabytes) {
            memory = megabytes;
            return this;
        }

        /** For each VM. CPU and memory count for more here than where they are set by themselves. */
        public Builder resources(Map<String, Long> value) {
            resources = value;
            return this;
        }

        public Builder start(When value) {
            start = inZone(value);
            return this;
        }

        public Builder seconds(long value) {
            seconds = value;
            return this;
        }

        public Builder deadline(When value) {
            deadline = inZone(value);
            return this;
        }

        public Builder preemptible(boolean value) {
            preemptible = value;
            return this;
        }

        public Builder user(String value) {
            user = value.strip();
            return this;
        }

        public Builder image(String id) {
            image = id;
            return this;
        }

        public Builder imageMegabytes(long value) {
            imageMegabytes = value;
            return this;
        }

        public Builder name(String value) {
            name = value;
            return this;
        }

        public Builder sshKeys(List<String> value) {
            sshKeys = value.stream().map(String::strip).toList();
            return this;
        }

        /** Their number is the default number of VMs. */
        public Builder sshKeysEach(List<String> value) {
            sshKeysEach = value.stream().map(String::strip).toList();
            return this;
        }

        public Builder fromLease(int id) {
            fromLease = id;
            return this;
        }

        public Builder extras(Map<String, String> value) {
            extras = value;
            return this;
        }

        private When inZone(When time) {
            return zone == null ? time : time.in(zone);
        }

        /** Values that contradict each other are an {@link InputException}. */
        public LeaseSpec build() {
            if (seconds < 1) {
                throw new IllegalStateException("The parser gave no duration");
            }
            if (image == null && imageMegabytes != null) {
                throw new InputException("the size of an image is given, but no image");
            }
            Nodes all = buildNodes();
            if (!sshKeysEach.isEmpty() && sshKeysEach.size() != all.count()) {
                throw new InputException("each VM needs a key of its own, and the lease has "
                        + Words.count(sshKeysEach.size(), "key") + " for " + Words.count(all.count(), "VM"));
            }
            return new LeaseSpec(
                    all,
                    start,
                    seconds,
                    deadline,
                    preemptible,
                    user,
                    image == null ? null : new DiskImage(image, requireNonNullElse(imageMegabytes, 0L)),
                    name,
                    sshKeys,
                    sshKeysEach,
                    fromLease,
                    extras);
        }

        public Nodes buildNodes() {
            if (nodes != null) {
                if (vms != null || cpu != null || memory != null || !resources.isEmpty()) {
                    throw new InputException(
                            "node sets describe all the VMs, so no number or size can be given beside them");
                }
                return nodes;
            }
            Map<String, Long> each = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            each.put(Capacity.CPU, requireNonNullElse(cpu, 100L * DEFAULT_CORES));
            each.put(Capacity.MEMORY, requireNonNullElse(memory, DEFAULT_MEGABYTES));
            each.putAll(resources);
            return Nodes.of(
                    requireNonNullElse(vms, sshKeysEach.isEmpty() ? DEFAULT_VMS : sshKeysEach.size()),
                    new Capacity(each));
        }
    }
}
