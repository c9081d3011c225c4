package haizea.formats.json;

import haizea.core.lease.Capacity;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.formats.request.Extras;
import haizea.formats.request.LeaseSpec;
import haizea.formats.request.LeaseSpec.Builder;
import haizea.formats.request.When;
import haizea.formats.text.InputException;
import haizea.formats.text.Times;
import haizea.formats.text.Values;
import haizea.formats.xml.LeaseXml;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@link LeaseSpec} in JSON, as the server reads it and the commands write it. Each field is one entry. */
public final class LeaseJson {
    /** The getter is null for a shorthand, which is read but never written. */
    private record Entry<T>(
            JsonField<T> field,
            BiFunction<Builder, T, Builder> setter,
            @Nullable Function<LeaseSpec, @Nullable Object> getter) {
        void read(JsonFields fields, Builder lease) {
            var unused = fields.find(field, value -> setter.apply(lease, value));
        }
    }

    private static final JsonField<String> XML =
            JsonField.text("xml", "A whole <lease>, instead of the fields that describe one.");

    private static final JsonField<Integer> SET_VMS =
            JsonField.integer("vms", "How many.", 1, Nodes.MAX_COUNT).required();
    private static final JsonField<Map<String, Long>> SET_RESOURCES = JsonField.amounts(
                    "resources", "All that each has, with CPU in percent of a core and Memory in MB.")
            .required();

    private static final List<Entry<?>> LIKE_VMS = List.of(
            new Entry<>(
                    JsonField.integer(
                            "vms", "How many VMs; " + LeaseSpec.DEFAULT_VMS + " by default.", 1, Nodes.MAX_COUNT),
                    Builder::vms,
                    null),
            new Entry<>(
                    JsonField.number(
                            "cpu", "Cores for each; " + LeaseSpec.DEFAULT_CORES + " by default.", Values::cores),
                    Builder::cpu,
                    null),
            new Entry<>(
                    JsonField.whole(
                            "memory",
                            "MB for each; " + LeaseSpec.DEFAULT_MEGABYTES + " by default.",
                            1,
                            Capacity.MAX_AMOUNT),
                    Builder::memory,
                    null),
            new Entry<>(
                    JsonField.amounts("resources", "More for each, such as {\"GPU\": 1}, or in a query GPU:1."),
                    Builder::resources,
                    null));

    private static final List<Entry<?>> OTHERS = List.of(
            new Entry<>(
                    JsonField.objects(
                            "node_sets",
                            "Unlike VMs, instead of vms, cpu, memory and resources.",
                            "NodeSetRequest",
                            List.of(SET_VMS, SET_RESOURCES),
                            LeaseJson::readNodes),
                    Builder::nodes,
                    LeaseJson::writeNodes),
            new Entry<>(
                    JsonField.text(
                                    "duration",
                                    "Such as 2h30m, seconds, or unlimited. Required, unless xml is given.",
                                    JsonField::duration)
                            .requiredUnless(XML.name()),
                    Builder::seconds,
                    lease -> Times.formatSpan(lease.seconds())),
            new Entry<>(
                    JsonField.text(
                            "start", "best_effort (the default), now, such as +2h, or a date and time.", When::start),
                    Builder::start,
                    lease -> lease.start().toString()),
            new Entry<>(
                    JsonField.text("deadline", "When it must have ended.", When::time),
                    Builder::deadline,
                    lease -> lease.deadline() == null ? null : lease.deadline().toString()),
            new Entry<>(
                    JsonField.flag("preemptible", "Whether it may give way to others."),
                    Builder::preemptible,
                    LeaseSpec::preemptible),
            new Entry<>(JsonField.text("name", "What to call it."), Builder::name, LeaseSpec::name),
            new Entry<>(
                    JsonField.text("image", "What its VMs boot from."),
                    Builder::image,
                    lease -> lease.image() == null ? null : lease.image().id()),
            new Entry<>(
                    JsonField.whole(
                            "image_size", "The image's MB, for simulated hosts; 0 by default.", 0, Capacity.MAX_AMOUNT),
                    Builder::imageMegabytes,
                    lease -> lease.image() == null ? null : lease.image().megabytes()),
            new Entry<>(
                    JsonField.texts("ssh_keys", "Public keys for all its VMs."), Builder::sshKeys, LeaseSpec::sshKeys),
            new Entry<>(
                    JsonField.texts("ssh_keys_each", "A public key for each VM. Their number is the default for vms."),
                    Builder::sshKeysEach,
                    LeaseSpec::sshKeysEach),
            new Entry<>(
                    JsonField.integer(
                            "from_lease", "A finished lease whose disks it starts from.", 1, Integer.MAX_VALUE),
                    Builder::fromLease,
                    LeaseSpec::fromLease),
            new Entry<>(
                    JsonField.text("user", "Whom an admin asks for."),
                    Builder::user,
                    lease -> lease.user().isEmpty() ? null : lease.user()),
            new Entry<>(
                    JsonField.namedTexts(
                            "extras", "Names with values, as in the <extra> of a lease in XML.", Extras::checked),
                    Builder::extras,
                    LeaseSpec::extras));

    private static final List<Entry<?>> ALL =
            Stream.concat(LIKE_VMS.stream(), OTHERS.stream()).toList();

    private LeaseJson() {}

    public static Stream<JsonField<?>> fields() {
        return Stream.concat(ALL.stream().map(Entry::field), Stream.of(XML));
    }

    /** Those that {@link #readLikeVms} reads. */
    public static Stream<JsonField<?>> likeVmFields() {
        return LIKE_VMS.stream().map(Entry::field);
    }

    /** Local times are in the zone. */
    public static LeaseSpec read(JsonFields fields, ZoneId zone) {
        if (!fields.has(XML)) {
            return read(ALL, fields, LeaseSpec.builder().zone(zone)).build();
        }
        if (ALL.stream().anyMatch(entry -> fields.has(entry.field))) {
            throw new InputException("xml describes the whole lease, so its other fields cannot be given with it");
        }
        return LeaseXml.read(fields.get(XML), zone);
    }

    public static Nodes readLikeVms(JsonFields fields) {
        return read(LIKE_VMS, fields, LeaseSpec.builder()).buildNodes();
    }

    private static Builder read(List<Entry<?>> entries, JsonFields fields, Builder lease) {
        entries.forEach(entry -> entry.read(fields, lease));
        return lease;
    }

    public static Map<String, Object> write(LeaseSpec lease) {
        Map<String, Object> json = new LinkedHashMap<>();
        for (Entry<?> entry : ALL) {
            Object value = entry.getter == null ? null : entry.getter.apply(lease);
            if (value != null && !entry.field.isAbsent(value)) {
                json.put(entry.field.name(), value);
            }
        }
        return json;
    }

    private static Nodes readNodes(Stream<JsonFields> sets) {
        return new Nodes(sets.map(set -> new NodeSet(set.get(SET_VMS), new Capacity(set.get(SET_RESOURCES))))
                .toList());
    }

    private static Object writeNodes(LeaseSpec lease) {
        return lease.nodes().sets().stream()
                .map(set -> new TreeMap<>(Map.of(
                        SET_VMS.name(),
                        set.count(),
                        SET_RESOURCES.name(),
                        set.each().amounts())))
                .toList();
    }
}
