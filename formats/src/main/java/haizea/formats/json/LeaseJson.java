package haizea.formats.json;

import haizea.core.lease.Capacity;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.formats.request.Extras;
import haizea.formats.request.LeaseSpec;
import haizea.formats.request.When;
import haizea.formats.text.InputException;
import haizea.formats.text.Values;
import haizea.formats.xml.LeaseXml;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** A {@link LeaseSpec} in JSON, as the server reads it. Each field is one entry. */
public final class LeaseJson {
    private record Entry<T>(JsonField<T> field, BiFunction<LeaseSpec.Builder, T, LeaseSpec.Builder> setter) {
        void read(JsonFields fields, LeaseSpec.Builder lease) {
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
                    LeaseSpec.Builder::vms),
            new Entry<>(
                    JsonField.number(
                            "cpu", "Cores for each; " + LeaseSpec.DEFAULT_CORES + " by default.", Values::cores),
                    LeaseSpec.Builder::cpu),
            new Entry<>(
                    JsonField.whole(
                            "memory",
                            "MB for each; " + LeaseSpec.DEFAULT_MEGABYTES + " by default.",
                            1,
                            Capacity.MAX_AMOUNT),
                    LeaseSpec.Builder::memory),
            new Entry<>(
                    JsonField.amounts("resources", "More for each, such as {\"GPU\": 1}, or in a query GPU:1."),
                    LeaseSpec.Builder::resources));

    private static final List<Entry<?>> OTHERS = List.of(
            new Entry<>(
                    JsonField.objects(
                            "node_sets",
                            "Unlike VMs, instead of vms, cpu, memory and resources.",
                            "NodeSetRequest",
                            List.of(SET_VMS, SET_RESOURCES),
                            LeaseJson::readNodes),
                    LeaseSpec.Builder::nodes),
            new Entry<>(
                    JsonField.text(
                                    "duration",
                                    "Such as 2h30m, seconds, or unlimited. Required, unless xml is given.",
                                    JsonField::duration)
                            .requiredUnless(XML.name()),
                    LeaseSpec.Builder::seconds),
            new Entry<>(
                    JsonField.text(
                            "start", "best_effort (the default), now, such as +2h, or a date and time.", When::start),
                    LeaseSpec.Builder::start),
            new Entry<>(
                    JsonField.text("deadline", "When it must have ended.", When::time), LeaseSpec.Builder::deadline),
            new Entry<>(
                    JsonField.flag("preemptible", "Whether it may give way to others."),
                    LeaseSpec.Builder::preemptible),
            new Entry<>(JsonField.text("name", "What to call it."), LeaseSpec.Builder::name),
            new Entry<>(JsonField.text("image", "What its VMs boot from."), LeaseSpec.Builder::image),
            new Entry<>(
                    JsonField.whole(
                            "image_size", "The image's MB, for simulated hosts; 0 by default.", 0, Capacity.MAX_AMOUNT),
                    LeaseSpec.Builder::imageMegabytes),
            new Entry<>(JsonField.texts("ssh_keys", "Public keys for all its VMs."), LeaseSpec.Builder::sshKeys),
            new Entry<>(
                    JsonField.texts("ssh_keys_each", "A public key for each VM. Their number is the default for vms."),
                    LeaseSpec.Builder::sshKeysEach),
            new Entry<>(
                    JsonField.integer(
                            "from_lease", "A finished lease whose disks it starts from.", 1, Integer.MAX_VALUE),
                    LeaseSpec.Builder::fromLease),
            new Entry<>(JsonField.text("user", "Whom an admin asks for."), LeaseSpec.Builder::user),
            new Entry<>(
                    JsonField.namedTexts(
                            "extras", "Names with values, as in the <extra> of a lease in XML.", Extras::checked),
                    LeaseSpec.Builder::extras));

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

    private static LeaseSpec.Builder read(List<Entry<?>> entries, JsonFields fields, LeaseSpec.Builder lease) {
        entries.forEach(entry -> entry.read(fields, lease));
        return lease;
    }

    private static Nodes readNodes(Stream<JsonFields> sets) {
        return new Nodes(sets.map(set -> new NodeSet(set.get(SET_VMS), new Capacity(set.get(SET_RESOURCES))))
                .toList());
    }
}
