<?xml version="1.0"?>
<treaty>
<meta>
  <name>Aldermark - Eskaria BIT (1999), fictional</name>
  <partyisocode>XAL</partyisocode>
  <partyisocode>XES</partyisocode>
  <date_signed>1999-02-23</date_signed>
</meta>
<main>
  <preamble>
    <p>The Republic of Aldermark and the Kingdom of Eskaria,</p>
    <p>Desiring to create favourable conditions for investment,</p>
    <p>Have agreed as follows:</p>
  </preamble>
  <body>
    <div type="article" num="1" title="Definitions">
      <p>For the purposes of this Agreement:</p>
      <p>(a) "investment" means every kind of asset, including:</p>
      <p>(i) movable and immovable property;</p>
      <p>(ii) shares in a company;</p>
      <p>(iii) intellectual property rights; and</p>
      <p>(iv) claims to money, including public debt.</p>
      <p>(b) "investor" means a natural person who has the nationality of a Contracting Party, or a company constituted under its laws.</p>
    </div>
    <div type="article" num="2" title="Promotion of investments">
      <p>Each Contracting Party shall encourage investments by investors of the other Contracting Party and shall accept them in accordance with its laws.</p>
    </div>
    <div type="article" num="3" title="Treatment of investments">
      <p>1. Each Contracting Party shall accord fair and equitable treatment to investments of investors of the other Contracting Party.</p>
      <p>2. Each Contracting Party shall grant to those investments treatment no less favourable than that which it grants to investments of its own investors or of investors of any third State.</p>
      <p>3. Each Contracting Party shall observe any obligation that it has entered into with regard to those investments.</p>
    </div>
    <div type="article" num="4" title="Expropriation">
      <p>1. Neither Contracting Party shall expropriate an investment except for a public purpose, under due process of law and against compensation.</p>
      <p>2. Compensation shall amount to the book value of the investment immediately prior to the expropriation, and shall be paid without delay.</p>
    </div>
    <div type="article" num="5" title="Transfers">
      <p>Each Contracting Party shall guarantee the free transfer of returns and of the proceeds of sale in a freely convertible currency.</p>
    </div>
    <div type="article" num="6" title="Settlement of disputes between an investor and a Contracting Party">
      <p>1. A dispute between an investor and a Contracting Party shall, if possible, be settled amicably.</p>
      <p>2. If it is not settled within six months, the investor may submit it to arbitration under the rules of the International Centre for Settlement of Investment Disputes.</p>
      <p>3. The award shall be final and binding on both parties to the dispute.</p>
    </div>
    <div type="article" num="7" title="Duration and termination">
      <p>1. This Agreement shall remain in force for ten (10) years.</p>
      <p>2. Thereafter either Contracting Party may terminate it by giving twelve months of written notice.</p>
    </div>
  </body>
</main>
</treaty>
