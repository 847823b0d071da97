package dev.bloomery.example;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import org.jspecify.annotations.Nullable;

/** A row whose id the database generates. */
@Entity
public class Customer {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  private @Nullable Long id;

  private String email;

  Customer() {
    this("");
  }

  Customer(String email) {
    this.email = email;
  }

  public @Nullable Long getId() {
    return id;
  }

  public String getEmail() {
    return email;
  }
}
