package haizea.config.ini;

import haizea.core.lease.Capacity;
import haizea.formats.text.Words;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One entry of {@code [libvirt] hosts}.
 *
 * @param name by which stored leases know it
 * @param devices by resource: each unit's PCI functions, such as {@code 0000:3b:00.0}
 * @param failed the operator's word that nothing runs there any more
 */
public record LibvirtHost(String name, URI uri, Map<String, List<List<String>>> devices, boolean failed) {
    private static final Pattern NAME = Pattern.compile("[\\w.:\\[\\]-]{1,253}");
    private static final Pattern PCI = Pattern.compile("(\\p{XDigit}{4}:)?\\p{XDigit}{2}:[01]\\p{XDigit}\\.[0-7]");

    public static List<LibvirtHost> parse(String text) {
        List<List<String>> entries = new ArrayList<>();
        for (String word : text.replaceAll("\\s*=\\s*", "=").strip().split("[\\s,]+", 0)) {
            if (word.contains("://") || entries.isEmpty()) {
                entries.add(new ArrayList<>());
            }
            entries.get(entries.size() - 1).add(word);
        }
        Map<String, LibvirtHost> hosts = new LinkedHashMap<>();
        for (List<String> words : entries) {
            LibvirtHost host = of(uri(words.get(0)), words.subList(1, words.size()));
            if (hosts.put(host.name, host) != null) {
                throw new IllegalArgumentException("two hosts are called " + host.name + "; add name=NAME after one");
            }
        }
        return List.copyOf(hosts.values());
    }

    private static LibvirtHost of(URI uri, List<String> words) {
        String name = defaultName(uri);
        boolean failed = false;
        Map<String, List<List<String>>> devices = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Set<String> functions = new HashSet<>();
        for (String word : words) {
            String[] pair = word.split("=", 2);
            if (word.equalsIgnoreCase("failed")) {
                failed = true;
            } else if (pair.length < 2 || !NAME.matcher(pair[0]).matches() || isBuiltIn(pair[0])) {
                throw new IllegalArgumentException(
                        "expected a URI, name=NAME, failed or such as GPU=0000:3b:00.0, not " + Words.quote(word));
            } else if (pair[0].equalsIgnoreCase("name")) {
                name = pair[1];
            } else {
                devices.computeIfAbsent(pair[0], resource -> new ArrayList<>()).add(device(pair[1], functions));
            }
        }
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "a name has letters, digits, dots and dashes, unlike " + Words.quote(name));
        }
        return new LibvirtHost(name, uri, Collections.unmodifiableMap(devices), failed);
    }

    private static boolean isBuiltIn(String resource) {
        return resource.equalsIgnoreCase(Capacity.CPU) || resource.equalsIgnoreCase(Capacity.MEMORY);
    }

    private static List<String> device(String text, Set<String> taken) {
        List<String> functions = new ArrayList<>();
        for (String written : text.toLowerCase(Locale.ROOT).split("\\+", -1)) {
            Matcher parts = PCI.matcher(written);
            if (!parts.matches()) {
                throw new IllegalArgumentException(
                        "expected a PCI address such as 0000:3b:00.0, not " + Words.quote(written));
            }
            String address = parts.group(1) == null ? "0000:" + written : written;
            if (!taken.add(address)) {
                throw new IllegalArgumentException(address + " is listed twice");
            }
            functions.add(address);
        }
        return functions;
    }

    /** A daemon that is known only by a path gets a name that does not depend on its place in the list. */
    private static String defaultName(URI uri) {
        if (uri.getAuthority() != null) {
            return uri.getAuthority().substring(uri.getAuthority().indexOf('@') + 1);
        }
        boolean plain = uri.getQuery() == null && !uri.getScheme().equals("test");
        return plain
                ? "localhost"
                : "local-" + HexFormat.of().toHexDigits(uri.toString().hashCode());
    }

    private static URI uri(String word) {
        String expected = "expected a URI such as qemu+ssh://root@node1/system, not " + Words.quote(word);
        if (!word.matches("[A-Za-z][\\w+.-]*://.*")) {
            throw new IllegalArgumentException(expected);
        }
        try {
            return new URI(word);
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(expected, e);
        }
    }
}
