package haizea.libvirt.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.enactment.spi.Finding;
import haizea.formats.io.Xml;
import haizea.libvirt.connection.HostFolder;
import haizea.libvirt.connection.Pool;
import haizea.libvirt.connection.Session;
import haizea.libvirt.host.HostLink;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;
import org.apache.commons.lang3.StringUtils;
import org.libvirt.LibvirtException;
import org.w3c.dom.Element;

/** Checks the files with which QEMU on one host would encrypt a live migration. Keys are not read. */
final class MigrationCertificates {
    private static final String AUTHORITY = "ca-cert.pem";
    private static final String SERVER = "server-cert.pem";
    private static final List<String> SERVER_FILES = List.of(AUTHORITY, SERVER, "server-key.pem");
    private static final List<String> CLIENT_FILES = List.of("client-cert.pem", "client-key.pem");

    private MigrationCertificates() {}

    static Finding check(HostLink link, Session session) {
        String name = link.host.name() + ": ";
        String folder = "/etc/pki/qemu";
        try {
            String conf = HostFolder.read(
                    session,
                    "/etc/libvirt",
                    pool -> pool.knows("qemu.conf")
                            ? new String(pool.download("qemu.conf").readAllBytes(), UTF_8)
                            : "");
            folder = setting(conf, "cert_dir").orElse(folder);
            List<String> files = new ArrayList<>(SERVER_FILES);
            if (!setting(conf, "verify").orElse("1").equals("0")) {
                files.addAll(CLIENT_FILES);
            }
            String user = qemuUser(session);
            return HostFolder.read(session, folder, pool -> {
                requireFiles(pool, files, user, link);
                return Finding.ok(name + "certificates for live migration");
            });
        } catch (LibvirtException | IOException e) {
            return Finding.problem(
                    name + "live migration would fail: " + e.getMessage(),
                    "put ca-cert.pem, server-cert.pem, server-key.pem, client-cert.pem and client-key.pem in " + folder
                            + " there, for QEMU's user to read; or set migration-tls: no");
        }
    }

    private static Optional<String> setting(String conf, String name) {
        return Stream.of("migrate", "default")
                .flatMap(use -> Pattern.compile("(?m)^\\s*" + use + "_tls_x509_" + name + "\\s*=\\s*[\"']?([^\"'\\s]+)")
                        .matcher(conf)
                        .results())
                .map(found -> found.group(1))
                .findFirst();
    }

    /** Its number, or that of root if the daemon does not tell. */
    private static String qemuUser(Session session) throws LibvirtException, IOException {
        return Xml.all(Xml.parse(session.getCapabilities()), "host", "secmodel").stream()
                .filter(model -> Xml.text(model, "model").equals("dac"))
                .map(model -> StringUtils.substringBetween(Xml.text(model, "baselabel"), "+", ":"))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("0");
    }

    private static void requireFiles(Pool pool, List<String> files, String user, HostLink link)
            throws LibvirtException, IOException {
        for (String file : files) {
            Element volume = Xml.parse(pool.get(file).getXMLDesc(0));
            // QEMU may be in any group, so only a file that is its owner's alone is certainly closed to it.
            if (Xml.text(volume, "target", "permissions", "mode").endsWith("00")
                    && !List.of("0", Xml.text(volume, "target", "permissions", "owner"))
                            .contains(user)) {
                throw new IOException("QEMU's user may not read " + pool.path(file));
            }
            if (file.endsWith("-cert.pem")) {
                requireValid(pool, file, link);
            }
        }
    }

    private static void requireValid(Pool pool, String file, HostLink link) throws LibvirtException, IOException {
        try {
            X509Certificate certificate = (X509Certificate) CertificateFactory.getInstance("X.509")
                    .generateCertificate(
                            new ByteArrayInputStream(pool.download(file).readAllBytes()));
            certificate.checkValidity();
            Collection<List<?>> names = certificate.getSubjectAlternativeNames();
            if (file.equals(SERVER)
                    && !link.isLocal()
                    && !link.address().contains(":")
                    && names != null
                    && names.stream()
                            .noneMatch(other -> FilenameUtils.wildcardMatch(
                                    link.address(), String.valueOf(other.get(1)), IOCase.INSENSITIVE))) {
                throw new IOException(pool.path(file) + " is not for the name " + link.address());
            }
        } catch (CertificateException e) {
            throw new IOException(pool.path(file) + " is not a valid certificate: " + e.getMessage(), e);
        }
    }
}
