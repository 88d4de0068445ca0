"""Charts that several views share. They take results that run from simple to flexible."""
