package haizea.libvirt.domain;

import haizea.formats.io.Xml;
import java.util.List;
import java.util.stream.Stream;
import org.w3c.dom.Element;

/** A domain's {@code <graphics>}. */
public final class Consoles {
    private Consoles() {}

    /** A template's own consoles get the VM's password too. */
    static void add(Element devices, String address, String password) {
        if (Xml.first(devices, "graphics").isEmpty() && !address.equalsIgnoreCase("none")) {
            Xml.add(devices, "graphics", "type", "vnc", "autoport", "yes", "listen", address);
        }
        remote(Xml.all(devices, "graphics")).forEach(graphics -> graphics.setAttribute("passwd", password));
    }

    /** QEMU has a password only for these kinds. */
    private static Stream<Element> remote(List<Element> graphics) {
        return graphics.stream().filter(console -> List.of("vnc", "spice").contains(console.getAttribute("type")));
    }

    /** Where the consoles of a VM that is built on the template listen. */
    static List<String> addresses(Element template, String address) {
        if (Xml.first(template, "devices", "graphics").isEmpty()) {
            return address.equalsIgnoreCase("none") ? List.of() : List.of(address);
        }
        return Stream.concat(
                        Xml.all(template, "devices", "graphics").stream()
                                .map(graphics -> graphics.getAttribute("listen")),
                        Xml.all(template, "devices", "graphics", "listen").stream()
                                .map(listen -> listen.getAttribute("address")))
                .filter(written -> !written.isEmpty())
                .distinct()
                .toList();
    }

    /** Such as {@code vnc://127.0.0.1:5901}, or empty. */
    public static String uriOf(Element domain, String hostAddress) {
        return remote(Xml.all(domain, "devices", "graphics"))
                .filter(graphics -> graphics.getAttribute("port").matches("\\d+"))
                .findFirst()
                .map(graphics -> {
                    String listen = graphics.getAttribute("listen");
                    String address = listen.equals("0.0.0.0") || listen.equals("::") ? hostAddress : listen;
                    return graphics.getAttribute("type") + "://" + address + ":" + graphics.getAttribute("port");
                })
                .orElse("");
    }

    /** Empty if it has none. */
    public static String passwordOf(Element domain) {
        return remote(Xml.all(domain, "devices", "graphics"))
                .map(graphics -> graphics.getAttribute("passwd"))
                .findFirst()
                .orElse("");
    }
}
