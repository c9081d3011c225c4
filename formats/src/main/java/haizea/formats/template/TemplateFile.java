package haizea.formats.template;

import haizea.core.lease.Capacity;
import haizea.formats.request.LeaseSpec;
import haizea.formats.text.InputException;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.function.ToLongFunction;

/** The lease that an OpenNebula template asks for. What only OpenNebula could use is passed over. */
public final class TemplateFile {
    private TemplateFile() {}

    public static LeaseSpec read(Path file, String text, ZoneId zone) {
        VmTemplate template = new VmTemplate(file.toString(), text);
        HaizeaAttribute asked = attribute(template.all(HaizeaAttribute.NAME), zone);
        LeaseSpec.Builder lease = asked.lease()
                .cpu(amount(template, file, "CPU", Values::cores))
                .memory(amount(template, file, "MEMORY", megabytes -> Values.whole(megabytes, 1, Capacity.MAX_AMOUNT)))
                .sshKeys(sshKeys(template));
        if (asked.groupSize() > 0) {
            lease.vms(asked.groupSize());
        }
        template.find("NAME").map(VmTemplate.Attribute::text).ifPresent(lease::name);
        template.find("DISK")
                .map(disk -> disk.values().getOrDefault("IMAGE", disk.values().get("IMAGE_ID")))
                .ifPresent(lease::image);
        return lease.build();
    }

    private static List<String> sshKeys(VmTemplate template) {
        return template.find("CONTEXT").stream()
                .flatMap(context ->
                        context.values().getOrDefault("SSH_PUBLIC_KEY", "").lines())
                .map(String::strip)
                // A variable such as $USER[SSH_PUBLIC_KEY] means something only to OpenNebula.
                .filter(key -> !key.isEmpty() && !key.startsWith("$"))
                .toList();
    }

    private static HaizeaAttribute attribute(List<VmTemplate.Attribute> given, ZoneId zone) {
        try {
            return new HaizeaAttribute(
                    given.stream().map(VmTemplate.Attribute::values).toList(), zone);
        } catch (IllegalArgumentException e) {
            throw new InputException(given.get(given.size() - 1).place(), String.valueOf(e.getMessage()));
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
