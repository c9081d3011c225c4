package haizea.it.site;

import java.nio.file.Files;
import java.nio.file.Path;

/** A certificate authority of the site's own. */
final class Certificates {
    private static final String NEW = "openssl req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256";

    private final Path folder;

    Certificates(Path folder) throws Exception {
        this.folder = Files.createDirectories(folder);
        run(NEW + " -subj /CN=site -keyout cakey.pem -out cacert.pem -addext keyUsage=critical,keyCertSign");
    }

    /** As libvirt's {@code pkipath} wants it, once {@code client} has been issued. */
    Path folder() {
        return folder;
    }

    /** Writes NAMEcert.pem and NAMEkey.pem, for a client and a server alike. */
    void issue(String name, String address) throws Exception {
        run(NEW + " -subj /CN=" + name + " -CA cacert.pem -CAkey cakey.pem -keyout " + name + "key.pem -out " + name
                + "cert.pem -addext basicConstraints=critical,CA:FALSE -addext subjectAltName=IP:" + address
                + " -addext keyUsage=digitalSignature,keyEncipherment -addext extendedKeyUsage=serverAuth,clientAuth");
    }

    /** Puts a host's certificate where libvirtd and QEMU look for theirs. */
    void install(Host host) throws Exception {
        issue(host.name, host.address);
        run("""
                pki=%s/etc/pki name=%s
                for to in CA/cacert.pem qemu/ca-cert.pem; do install -D cacert.pem $pki/$to; done
                for to in libvirt/servercert.pem qemu/server-cert.pem qemu/client-cert.pem; do
                    install -D ${name}cert.pem $pki/$to
                done
                for to in libvirt/private/serverkey.pem qemu/server-key.pem qemu/client-key.pem; do
                    install -D -m 600 ${name}key.pem $pki/$to
                done
                """.formatted(host.folder, host.name));
    }

    private void run(String lines) throws Exception {
        Shell.run("sh", "-ec", "cd \"$0\"\n" + lines, folder);
    }
}
