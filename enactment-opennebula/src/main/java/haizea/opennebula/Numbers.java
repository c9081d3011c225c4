package haizea.opennebula;

import haizea.core.lease.Capacity;
import haizea.formats.io.Xml;
import org.apache.commons.lang3.math.NumberUtils;
import org.w3c.dom.Element;

/** The numbers in OpenNebula's documents. One odd value must not keep the other hosts and VMs from being read. */
final class Numbers {
    private Numbers() {}

    static double number(Element parent, double otherwise, String... path) {
        return NumberUtils.toDouble(Xml.text(parent, path), otherwise);
    }

    static long amount(double value) {
        return Math.max(0, Math.min(Capacity.MAX_AMOUNT, (long) value));
    }
}
