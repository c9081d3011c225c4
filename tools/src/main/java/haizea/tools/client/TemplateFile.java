package haizea.tools.client;

import haizea.core.lease.Capacity;
import haizea.core.lease.DiskImage;
import haizea.enactment.spi.Extras;
import haizea.formats.template.HaizeaAttribute;
import haizea.formats.template.VmTemplate;
import haizea.formats.text.InputException;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import haizea.formats.xml.LeaseOrder;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The lease that an OpenNebula template asks for. What only OpenNebula could use is passed over. */
final class TemplateFile {
    private TemplateFile() {}

    static LeaseOrder read(Path file, String text, ZoneId zone) {
        VmTemplate template = new VmTemplate(file.toString(), text);
        List<VmTemplate.Attribute> given = template.all(HaizeaAttribute.NAME);
        if (given.size() > 1) {
            throw new InputException(given.get(1).place(), HaizeaAttribute.NAME + " is given twice");
        }
        HaizeaAttribute asked = given.isEmpty() ? HaizeaAttribute.ABSENT : attribute(given.get(0), zone);
        Map<String, String> extras = new LinkedHashMap<>();
        template.find("NAME").ifPresent(name -> extras.put(Extras.NAME, name.text()));
        template.find("CONTEXT").stream()
                .flatMap(context ->
                        context.values().getOrDefault("SSH_PUBLIC_KEY", "").lines())
                .map(String::strip)
                // A variable such as $USER[SSH_PUBLIC_KEY] means something only to OpenNebula.
                .filter(key -> !key.isEmpty() && !key.startsWith("$"))
                .forEach(key -> extras.put(Extras.SSH_KEY + "-" + (extras.size() + 1), key));
        return new LeaseOrder(
                Math.max(1, asked.groupSize()),
                Capacity.of(
                        amount(template, file, "CPU", Values::cores),
                        amount(template, file, "MEMORY", megabytes -> Values.whole(megabytes, 1, Capacity.MAX_AMOUNT))),
                LeaseOrder.startForServer(asked.start(), zone),
                asked.seconds(),
                asked.deadline().isEmpty() ? "" : LeaseOrder.timeForServer(asked.deadline(), zone),
                asked.preemptible(),
                template.find("DISK")
                        .map(disk -> disk.values()
                                .getOrDefault("IMAGE", disk.values().get("IMAGE_ID")))
                        .map(image -> new DiskImage(image, 0))
                        .orElse(null),
                extras);
    }

    private static HaizeaAttribute attribute(VmTemplate.Attribute attribute, ZoneId zone) {
        if (attribute.values().containsKey("")) {
            throw new InputException(attribute.place(), "expected HAIZEA = [ start = ..., duration = ... ]");
        }
        try {
            return HaizeaAttribute.of(attribute.values(), zone);
        } catch (IllegalArgumentException e) {
            throw new InputException(attribute.place(), String.valueOf(e.getMessage()));
        }
    }

    private static long amount(VmTemplate template, Path file, String name, ToLongFunction<String> parser) {
        VmTemplate.Attribute attribute =
                template.find(name).orElseThrow(() -> new InputException(file + ": a template needs " + name));
        try {
            return parser.applyAsLong(attribute.text());
        } catch (IllegalArgumentException e) {
            throw new InputException(
                    attribute.place(), name + " is " + Words.quote(attribute.text()) + ": " + e.getMessage());
        }
    }
}
