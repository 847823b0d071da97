import org.jspecify.annotations.NullMarked;

/** Word, URL, e-mail, domain and IP keys, and blocklists of them. */
@NullMarked
module dev.bloomery.screening {
  requires transitive dev.bloomery;
  requires com.ibm.icu;
  requires inet.ipaddr;

  exports dev.bloomery.screening;
}
