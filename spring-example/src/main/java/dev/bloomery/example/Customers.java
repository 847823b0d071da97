package dev.bloomery.example;

import dev.bloomery.spring.GuardedLookup;
import dev.bloomery.spring.WritesKeys;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;

/** The only class that knows of the guards. */
@WritesKeys(value = "customer-ids", resultKey = "id")
@WritesKeys(value = "customer-emails", resultKey = "email")
interface Customers extends JpaRepository<Customer, Long> {
  @Override
  @GuardedLookup("customer-ids")
  Optional<Customer> findById(Long id);

  @GuardedLookup("customer-emails")
  Optional<Customer> findFirstByEmailIgnoreCase(String email);
}
