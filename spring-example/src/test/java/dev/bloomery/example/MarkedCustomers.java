package dev.bloomery.example;

import dev.bloomery.spring.WritesKeys;
import org.springframework.context.annotation.Primary;
import org.springframework.context.annotation.Profile;

/** The repository for guards that trust their filters, and so must hear of every write. */
@Primary
@Profile("marked")
@WritesKeys(value = "customer-ids", resultKey = "id")
@WritesKeys(value = "customer-emails", resultKey = "email")
interface MarkedCustomers extends Customers {}
