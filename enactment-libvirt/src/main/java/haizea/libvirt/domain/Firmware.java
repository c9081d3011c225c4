package haizea.libvirt.domain;

import haizea.formats.io.Xml;
import haizea.libvirt.connection.Names;
import haizea.libvirt.connection.Pool;
import java.io.IOException;
import org.libvirt.LibvirtException;
import org.w3c.dom.Element;

/** Keeps a VM's UEFI variables in the pool beside its disk, so that they move and go with it. */
public final class Firmware {
    /** {@code VIR_DOMAIN_START_RESET_NVRAM}. */
    private static final int RESET_NVRAM = 32;

    private Firmware() {}

    /** UEFI, if the disk or the operator's template asks for it. */
    static void choose(Element os, DomainXml.Files files) {
        boolean hasLoader = Xml.first(os, "loader")
                .filter(loader -> loader.getAttribute("type").equals("pflash"))
                .isPresent();
        if (files.hasNvram() && !hasLoader) {
            os.setAttribute("firmware", "efi");
        }
        if (hasLoader || os.getAttribute("firmware").equals("efi")) {
            Xml.ensure(os, "nvram").setTextContent(files.nvram());
        }
    }

    static void setFile(Element domain, DomainXml.Files files) {
        Xml.first(domain, "os", "nvram")
                .filter(nvram -> nvram.getTextContent().endsWith(Names.nvram("")))
                .ifPresent(nvram -> nvram.setTextContent(files.nvram()));
    }

    /** A new disk's variables are an empty file, which libvirt must fill from the firmware's template. */
    public static int startFlags(String vm, Pool pool) throws LibvirtException, IOException {
        return pool.knows(Names.nvram(vm)) && pool.diskBytes(Names.nvram(vm)) == 0 ? RESET_NVRAM : 0;
    }
}
